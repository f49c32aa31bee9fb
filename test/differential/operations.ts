/** Shell code for what agents and users do. `token` is unique in a sequence, and any command may fail. */

const FILES = [
  "a.txt",
  "dir/b.txt",
  "dir/c.txt",
  "new.txt",
  "dir/new.txt",
  "log.txt",
  "run.bat",
  "secret.dat",
  "new.dat",
];

/** Edits that both sides make, to the same few files so that they collide. */
const EDITS = [
  ({ token, file }) => `mkdir -p dir; echo ${token} > ${file}`,
  ({ token, file }) => `mkdir -p dir; echo ${token} >> ${file}`,
  ({ token }) => `echo ${token} >> log.txt`,
  ({ token }) => `printf '${token}\\0' > image.bin`,
  ({ file }) => `rm -f ${file}`,
  ({ file }) => `chmod +x ${file}`,
  ({ token }) => `echo ${token} >> schema.txt`,
  ({ token }) => `rm -rf dir; echo ${token} > dir`,
  ({ token }) => `rm -rf a.txt; mkdir a.txt; echo ${token} > a.txt/inner`,
  ({ token }) => `rm -rf new.txt; ln -s ${token} new.txt`,
  ({ token, file }) => `git mv ${file} ${token}.txt`,
  ({ token }) => `git mv dir ${token}`,
  () => "git mv a.txt A.txt",
  ({ token }) => `echo ${token} > '-é [${token}]*.txt'`,
  ({ token }) => `printf '${token}\\r\\n' >> run.bat`,
  () => "echo '*.txt merge=union' >> .gitattributes",
  () => "echo /dir >> .gitignore",
  ({ token }) => `mkdir -p build; echo ${token} > build/forced; git add -f build/forced`,
];

const AGENT_OPERATIONS = [
  ...EDITS,
  ...EDITS.slice(0, 4),
  ({ random }) => `touch ${random.pick(["left", "right", "left", "right", "red"])}`,
  () => "echo id > schema.txt",
  ({ token }) => `echo ${token} > ${token}.log`,
  ({ token }) => `echo ${token} > ${token}.log; git add -f ${token}.log`,
  ({ token, file }) => `mkdir -p build; git mv ${file} build/${token}`,
  ({ file }) => `git rm -q --cached ${file}; echo /${file} >> .gitignore`,
  ({ token }) => `echo ${token} > ${token}.txt; git add -N ${token}.txt`,
  () => "git add -A",
  ({ token }) => `git add -A; git commit -qm ${token}`,
  ({ token }) => `git commit -qam ${token}`,
  ({ token }) => `git commit -qa --amend -m ${token}`,
  () => "git stash -q",
  () => "git stash -qu",
  () => "git stash -q --keep-index",
  () => "git stash pop -q",
  () => "git restore .",
  () => "git reset -q --hard",
  () => "rm -f secret.dat; git checkout -q HEAD -- secret.dat",
  ({ token }) => `git switch -qc ${token}`,
  ({ token }) =>
    `git switch -qc ${token}; echo ${token} > ${token}.txt; git add -A; git commit -qm ${token}; git switch -q $TASK_BRANCH`,
  () => "git switch -q $TASK_BRANCH",
  ({ token }) => `git switch -qc ${token} origin/main`,
  () => "git switch -q --detach",
  ({ token }) => `git stash branch ${token}`,
  ({ random }) => `git reset -q --${random.pick(["soft", "mixed", "hard"])} HEAD~`,
  () => "git revert --no-edit HEAD",
  ({ token, file }) => `echo ${token} >> ${file}; git add ${file}; echo ${token} >> ${file}`,
  ({ token }) => `echo ${token} > ${token}.txt; git add ${token}.txt; git commit -qm ${token}; git tag tag-${token}`,
  () => "git clean -fdq",
  () => "git gc -q --prune=now",
];

const AGENT_SUBMODULE_OPERATIONS = [
  () => "test -e lib/.git && git -C lib checkout -q v1",
  () => "test -e lib/.git && git -C lib checkout -q v1 && git add lib",
  ({ token }) => `test -e lib/.git && echo ${token} > lib/note`,
  () => "rm -rf lib; ln -s dir lib",
  ({ token }) => `rm -rf lib; echo ${token} > lib`,
  () => "git rm -qf lib",
];

const USER_OPERATIONS = [
  ...Array(6).fill(({ edit, token }) => `${edit}; git add -A; git commit -qm ${token}`),
  ...Array(3).fill(({ edit }) => edit),
  ({ edit }) => `${edit}; git add -A`,
  ({ edit }) => `${edit}; git stash -qu`,
  ({ token }) => `mkdir -p build; echo ${token} > build/forced`,
  ({ token }) => `touch right; git add right; git commit -qm ${token} right`,
  ({ token }) => `git switch -qc ${token} && git rm -q xone.toml && git commit -qm ${token} xone.toml`,
  () => "git switch -q main",
  () => "git switch -q main",
  () => "git reset -q --keep HEAD~",
  ({ token }) => `git commit -q --amend -m ${token}; git reflog expire --expire=now --all; git prune --expire=now`,
  ({ random }) => `echo ${random.pick(["bad", "good"])} > local.cfg`,
];

const USER_SUBMODULE_OPERATIONS = [
  ({ token }) => `test -e lib/.git && echo ${token} > lib/README.md`,
  ({ token }) => `test -e lib/.git && echo ${token} > lib/${token}`,
];

function pickOperation(operations, random, createToken) {
  const parameters = { random, token: createToken(), file: random.pick(FILES) };
  return random.pick(operations)({ ...parameters, edit: random.pick(EDITS)(parameters) });
}

export function pickAgentOperation(random, createToken, hasSubmodule) {
  const usesSubmodule = hasSubmodule && random.next() < 0.2;
  return pickOperation(usesSubmodule ? AGENT_SUBMODULE_OPERATIONS : AGENT_OPERATIONS, random, createToken);
}

export function pickUserOperation(random, createToken, hasSubmodule) {
  const usesSubmodule = hasSubmodule && random.next() < 0.25;
  return pickOperation(usesSubmodule ? USER_SUBMODULE_OPERATIONS : USER_OPERATIONS, random, createToken);
}
