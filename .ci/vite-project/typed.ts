// Compiled with what `gridtick types` prints for the game in that command's tests. Each mistake must be an error,
// or tsc fails on its unused comment.

import { type Entity, loadStep, type Room, type Step } from "gridtick";

const walk: Step = (c, hero, input) => {
  hero.x += input.dx * c.constants.speed;
  c.emit("said", { text: c.near('a "sign"', hero.x, hero.y, 1)[0].state.text });
  c.change(c.spawn("player", { x: 1 }), { gold: 2n });
};

export async function play(room: Room): Promise<unknown[]> {
  room.predict({ input: () => ({ dx: 1, hands: [{ fire: true }] }), step: walk });
  room.predict({ step: await loadStep("/step/"), steps: { player: (_, hero) => hero.x++ } });
  room.setInput({ aimX: 2 });
  room.onEvent("said", (note) => note.text.length);
  await room.command("wave");
  const all: Entity[] = room.entities();
  const texts = all.map((entity) => (entity.kind === "player" ? "" : entity.state.text));
  const reply = await room.command("buy", { item: 1 });
  return [texts, reply.text, room.me?.state.bag[0].count, room.state?.round, room.constants?.speed];
}

export async function mistakes(room: Room): Promise<unknown[]> {
  // @ts-expect-error: dxx, beside a field that is right
  room.predict({ input: () => ({ slot: 1, dxx: 1 }) });
  // @ts-expect-error: fired, deep inside
  room.predict({ input: () => ({ hands: [{ fire: true, fired: true }] }) });
  const held = { slot: 1, aim: 1 };
  // @ts-expect-error: aim, in a variable
  room.setInput(held);
  // @ts-expect-error: dx is a number
  room.setInput({ dx: "left" });
  room.predict({
    step(c, hero, input) {
      // @ts-expect-error: the state has no z
      hero.z = 1;
      // @ts-expect-error: the input has no dy
      hero.y = input.dy;
      // @ts-expect-error: sped
      hero.x = c.constants.sped;
      // @ts-expect-error: no such kind
      c.all("bomb");
      // @ts-expect-error: txt
      c.emit("said", { txt: "" });
      // @ts-expect-error: golden
      c.spawn("player", { x: 1, golden: 1n });
    },
  });
  // @ts-expect-error: no such event
  room.onEvent("sayd", () => {});
  // @ts-expect-error: txt
  room.onEvent("said", (note) => note.txt);
  // @ts-expect-error: a sign has no x
  room.on("enter", (entity) => entity.state.x);
  return [
    // @ts-expect-error: no such command
    room.command("sell"),
    // @ts-expect-error: itme
    room.command("buy", { itme: 1 }),
    // @ts-expect-error: wave takes nothing
    room.command("wave", { hand: 1 }),
    // @ts-expect-error: txt
    (await room.command("buy")).txt,
    // @ts-expect-error: a sign has no gold
    room.entities()[0].state.gold,
    // @ts-expect-error: glod
    room.me?.state.glod,
    // @ts-expect-error: rounds
    room.state?.rounds,
    // @ts-expect-error: sped
    room.constants?.sped,
  ];
}
