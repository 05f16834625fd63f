// node bots.js URL ROOMS PLAYERS WARM_UP_SECONDS SECONDS: real Colyseus clients that act and report as
// ../../load does. One room is the large world.
import { setTimeout as sleep } from "node:timers/promises";
import { Input } from "./rules.js";

delete globalThis.WebSocket; // so that the SDK uses ws, whose messages can be counted
const { Client } = await import("@colyseus/sdk");

const [url, ...numbers] = process.argv.slice(2);
const [rooms, players, warmUp, seconds] = numbers.map(Number);
const period = 1000 / 30;
const size = rooms === 1 ? 256 : 32;
const client = new Client(url);
const me = { playerName: "bot" };
const bots = [];
const newTally = () => ({ since: performance.now(), up: 0, down: 0, inputs: 0, acks: [] });
let tally = newTally();

async function until(done) {
  while (!done()) await sleep(10);
}

function add(room) {
  const bot = { room, phase: Math.random() * period, stepsLeft: 0, aim: Math.random() * 2 * Math.PI };
  bot.sentAt = new Float64Array(256);
  bot.acked = 0;
  room.reconnection.enabled = false;
  room.onMessage("game_started", () => undefined);
  room.onLeave((code) => {
    console.error("a bot was disconnected:", code);
    process.exit(1);
  });
  const socket = room.connection.transport.ws;
  const send = socket.send.bind(socket);
  socket.send = (data) => {
    tally.up += data.byteLength;
    send(data);
  };
  socket.on("message", (data) => {
    tally.down += data.byteLength;
    while (bot.input && bot.acked < bot.input.lastProcessed) {
      tally.acks.push(performance.now() - bot.sentAt[++bot.acked & 255]);
    }
  });
  bots.push(bot);
  return room;
}

async function start(members) {
  const [host] = members;
  for (const member of members) member.send("ready");
  const seated = () => [...(host.state?.players?.values() ?? [])];
  await until(() => seated().filter((player) => player.ready).length === players);
  host.send("start_game");
  await until(() => members.every((member) => member.state.started));
}

async function fillRooms() {
  const starts = [];
  for (let i = 0; i < rooms; i++) {
    await sleep(Math.random() * 10); // so that the rooms tick at different moments
    const members = [add(await client.create("zp2", me))];
    while (members.length < players) members.push(add(await client.joinById(members[0].roomId, me)));
    starts.push(start(members));
  }
  await Promise.all(starts);
}

async function fillWorld() {
  while (bots.length < players) add(await client.joinOrCreate("world", me));
}

function act(bot) {
  const input = bot.input.data;
  if (--bot.stepsLeft <= 0) {
    bot.stepsLeft = 10 + Math.floor(Math.random() * 11);
    const heading = (Math.floor(Math.random() * 8) * Math.PI) / 4;
    input.dx = Math.round(Math.cos(heading) * 1e4) / 1e4;
    input.dy = Math.round(Math.sin(heading) * 1e4) / 1e4;
  }
  bot.aim += 0.1;
  input.aimX = Math.min(Math.max(bot.player.x + 3 * Math.cos(bot.aim), 0), size);
  input.aimY = Math.min(Math.max(bot.player.y + 3 * Math.sin(bot.aim), 0), size);
  bot.input.send();
  bot.sentAt[bot.input.sentCount & 255] = performance.now();
  tally.inputs++;
}

// The pacing never blocks in epoll, so the server does not pay to wake the bots.
function play() {
  const nap = new Int32Array(new SharedArrayBuffer(4));
  let tickStart = performance.now();
  let next = 0;
  const turn = () => {
    const wait = tickStart + bots[next].phase - performance.now();
    if (wait > 0) Atomics.wait(nap, 0, 0, Math.min(wait, 0.5));
    for (const now = performance.now(); tickStart + bots[next].phase <= now; ) {
      act(bots[next]);
      next = (next + 1) % bots.length;
      if (next === 0) tickStart += period;
    }
    setImmediate(turn);
  };
  turn();
}

function report() {
  const acks = Float64Array.from(tally.acks).sort();
  const playerSeconds = (bots.length * (performance.now() - tally.since)) / 1000;
  return {
    players: bots.length,
    down_bytes_per_tick: tally.down / playerSeconds / 30,
    up_bytes_per_tick: tally.up / playerSeconds / 30,
    ack_ms_p50: acks[acks.length >> 1],
    ack_ms_p99: acks[Math.floor(acks.length * 0.99)],
    inputs_per_second: tally.inputs / playerSeconds,
    in_view: bots.reduce((sum, bot) => sum + bot.room.state.players.size, 0) / bots.length,
  };
}

await (rooms === 1 ? fillWorld() : fillRooms());
await until(() => bots.every(({ room }) => room.state?.players?.get(room.sessionId)));
for (const bot of bots) {
  bot.input = bot.room.input({ type: Input });
  bot.player = bot.room.state.players.get(bot.room.sessionId);
}
bots.sort((a, b) => a.phase - b.phase);
play();
console.error("READY");
await sleep(warmUp * 1000);
tally = newTally();
await sleep(seconds * 1000);
console.log(JSON.stringify(report()));
process.exit(0);
