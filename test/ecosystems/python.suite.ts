import { test } from "node:test";
import { commit, repository, scratch, writeFiles } from "../support/scratch.ts";
import { assertWorks, byHand, needs } from "./stage.ts";

const SYSTEM_WHEELS = "/usr/share/python-wheels";

/** Packs the system's pytest and what it imports as one wheel, so that no index is needed. */
const PACK_PYTEST = `
site=/usr/lib/python3/dist-packages
mkdir -p wheel/pytest-1.dist-info && cd wheel
for name in pytest _pytest py.py py pluggy iniconfig packaging attr attrs pygments; do
  if [ -e $site/$name ]; then cp -RL $site/$name .; fi
done
printf 'Metadata-Version: 2.1\\nName: pytest\\nVersion: 1\\n' > pytest-1.dist-info/METADATA
printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n' > pytest-1.dist-info/WHEEL
printf '[console_scripts]\\npytest = pytest:console_main\\n' > pytest-1.dist-info/entry_points.txt
touch pytest-1.dist-info/RECORD
python3 -m zipfile -c ../pytest-1-py3-none-any.whl *`;

const HAS_PYTEST = "ls /usr/lib/python3/dist-packages/pytest";
const tools = needs("python3 -c 'import ensurepip'", HAS_PYTEST, `ls ${SYSTEM_WHEELS}/wheel-*`);

test("pip installs a package and pytest from the person's index, and the tests run", tools, async (t) => {
  const [home, wheels] = [scratch(), scratch()];
  await byHand(wheels, PACK_PYTEST);
  writeFiles(home, { ".config/pip/pip.conf": `[global]\nno-index = true\nfind-links = ${wheels} ${SYSTEM_WHEELS}\n` });
  const project = repository({
    "xone.toml": null,
    ".gitignore": "__pycache__\n",
    "pyproject.toml": '[project]\nname = "app"\nversion = "1"\n',
    "src/app/__init__.py": "IT = 42\n",
    "tests/test_app.py": "import app\n\ndef test_it():\n    assert app.IT == 42\n",
  });
  await assertWorks(t, project, { home, check: ".venv/bin/python -m pytest" });
});

test(
  "uv syncs a locked project, fetches pytest from the person's index, and the tests run",
  needs("uv --version", HAS_PYTEST),
  async (t) => {
    const [home, other, wheels] = [scratch(), scratch(), scratch()];
    await byHand(wheels, PACK_PYTEST);
    const settings = { ".config/uv/uv.toml": `no-index = true\nfind-links = ["${wheels}"]\n` };
    for (const folder of [home, other]) writeFiles(folder, settings);
    const project = repository({
      "xone.toml": null,
      ".gitignore": "__pycache__\n",
      "pyproject.toml": '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.11"\n',
      "tests/test_app.py": "def test_it():\n    assert 6 * 7 == 42\n",
    });
    await byHand(project, "uv lock", other);
    commit(project, {});
    await assertWorks(t, project, { home, check: "uv run --with pytest pytest" });
  },
);
