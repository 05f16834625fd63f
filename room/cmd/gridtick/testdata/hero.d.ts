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
      gold: bigint;
      bag: {
        count: number;
      }[];
    };
    "a \"sign\"": {
      text: string;
    };
  };
  controlled: "player";
  input: {
    dx: number;
    aimX: number;
    slot: number;
    hands: {
      fire: boolean;
    }[];
  };
  state: {
    round: number;
  };
  constants: {
    speed: number;
  };
  events: {
    said: {
      text: string;
    };
  };
  commands: {
    buy: {
      request: {
        item: number;
      };
      reply: {
        text: string;
      };
    };
    wave: {
      request: Record<never, never>;
      reply: Record<never, never>;
    };
  };
}
