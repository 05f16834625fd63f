// Written by "gridtick types". Run that again when the game's Go types change.

declare global {
  /** Gives the browser library this game's types. There is no such variable at run time. */
  var gridtickTypes: GameTypes;
}

export interface GameTypes {
  entities: {
    player: {
      x: number;
      y: number;
      score: number;
    };
    coin: {
      x: number;
      y: number;
    };
  };
  controlled: "player";
  input: {
    dx: number;
    dy: number;
  };
  state: Record<never, never>;
  constants: {
    size: number;
    speed: number;
    step: number;
  };
  events: Record<never, never>;
  commands: Record<never, never>;
}
