import { connect, type Entity, keyboard, move, type Prediction, type Room } from "gridtick";

const client = await connect("/ws");
const room: Room = await client.quickMatch({ name: "Ada" });
const keys = keyboard();
const body = { size: 0.8, speed: 5 };

room.predict({
  input: () => keys.direction(),
  step: (c, s, input) => {
    if (c.world) [s.x, s.y] = move(c.world, body, s.x, s.y, input.dx, input.dy, c.dt);
  },
});

const canvas = document.querySelector("canvas")?.getContext("2d");
requestAnimationFrame(function frame(now) {
  for (const { state } of room.entities(now)) canvas?.fillRect(state.x * 16, state.y * 16, 16, 16);
  requestAnimationFrame(frame);
});

// Without the file from `gridtick types`, any name will do, and a page may name its own types.
export async function ownTypes<State extends { x: number }, Input>(
  name: string,
  prediction: Prediction<State, Input>,
): Promise<Entity<State>[]> {
  room.predict(prediction);
  room.predict<State, { dx: number }>({ step: (c, s, { dx }) => c.spawn(name, { x: s.x + dx }) });
  room.setInput({ [name]: room.me?.state.anything + room.state.anything + room.constants.anything });
  room.onEvent<State>(name, (data) => data.x);
  room.onEvent(name, (data: State) => data.x);
  room.on("enter", (entity: Entity<State>) => entity.state.x);
  const named = await room.command<State>(name, { item: 1 });
  const inferred: State = await room.command(name);
  return room.entities<State>().filter(({ state }) => state.x === named.x + inferred.x);
}

// If the declarations decay to `any`, these stop being errors and tsc fails on the unused comments.
export function mistakes() {
  // @ts-expect-error: a name is a string
  client.quickMatch({ name: 7 });
  // @ts-expect-error: a member has no score
  return room.members[0].score;
}
