// Starts the emulator on a free loopback port from the seed in its argument, prints its URL,
// and runs until standard input closes.
import { createEmulator } from "emulate";

const emulator = await createEmulator({
  service: "github",
  hostname: "127.0.0.1",
  port: 0,
  seed: JSON.parse(process.argv[2]),
});
console.log(JSON.stringify({ url: emulator.url, privateKey: emulator.generatedSecrets[0].value }));
process.stdin.on("end", () => process.exit()).resume();
