import manifest from "../package.json" with { type: "json" };

// npm only warns of `engines`, and an older Node would fail later and obscurely: SQLite's binary crashes it.
const needed = Number(manifest.engines.node.replace(">=", ""));
if (Number.parseInt(process.versions.node, 10) < needed) {
  console.error(`xone needs Node ${needed} or later, and ${process.execPath} is Node ${process.versions.node}.`);
  process.exit(1);
}
