import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { call, httpError, say, scriptedModel } from "../support/model.ts";
import { shell } from "../support/xone.ts";

/** Fails for a task whose brief asks for a repair, until that is made. */
export const CHECK = "sleep 0.03; [ ! -e broken ]";

/** Shell code that writes a file and then, once it is written, says so in the ledger. */
const writing = (ledger, name) => `echo ${name} > ${name} && echo "$LIFE $XONE_TASK ${name}" >> ${ledger}/written`;

/** An ignored file names the turn that has the workspace. Another turn there would change or remove it. */
const claim = 'echo "$XONE_TASK.$XONE_TURN" > holder';
const verify = (ledger) => `[ "$(cat holder)" = "$XONE_TASK.$XONE_TURN" ] || echo "$PWD" >> ${ledger}/shared`;

function program(ledger) {
  const prompt = `${ledger}/prompt-$XONE_TASK-$XONE_TURN`;
  return shell(`
    cat > ${prompt}; ${claim}
    asks() { grep -q "Do: $1" ${prompt}; }
    setsid sleep 600 &
    asks cling && { trap '' TERM; sleep 600 & trap - TERM; }
    for n in 1 2 3; do ${writing(ledger, "t$XONE_TASK-$XONE_TURN-$n")}; echo working; sleep 0.04; ${verify(ledger)}; done
    asks withhold && { ${writing(ledger, ".env.t$XONE_TASK-$XONE_TURN")}; }
    rm -f broken
    [ $XONE_TURN = 1 ] || exit 0
    asks repair && touch broken
    asks question && echo "QUESTION: Which?"
    ! asks cut`);
}

/** It keeps no state, so it answers any thread. Each request is first held to what a provider demands of a thread. */
function answer(ledger, life) {
  let count = 0;
  return ({ messages, text }) => {
    const calls = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
    const results = messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
    if (calls.join() !== results.join()) throw new Error(`A thread's calls ${calls} have the results ${results}`);
    const [, task, name] = messages.at(-1).content?.match?.(/^Created (?=t(\d+))(\S+?)\.?(\s|$)/) ?? [];
    if (name) appendFileSync(join(ledger, "written"), `${life()} ${task} ${name}\n`);

    const round = messages
      .slice(messages.findLastIndex(({ role }) => role === "user"))
      .filter(({ role }) => role === "assistant").length;
    const isFirst = messages.filter(({ role }) => role === "user").length === 1;
    const ending = isFirst && text.includes("Do: repair") ? "touch broken" : "rm -f broken";
    const command = `${claim}; ${writing(ledger, `t$XONE_TASK-b${++count}`)}; sleep 0.04; ${verify(ledger)}; ${ending}; echo task $XONE_TASK`;
    if (round === 0) return call("bash", { command });
    const id = text.match(/^task (\d+)$/m)?.[1];
    if (round === 1 && id) return call("write", { path: `t${id}-w${count}`, content: `t${id}-w${count}\n` });
    return isFirst && text.includes("Do: cut") ? httpError(400) : say("Finished.");
  };
}

/** The config's agents. They record what they write, and their prompts, in the folder `ledger`. */
export async function crashAgents(t, ledger, life) {
  const model = await scriptedModel(t, answer(ledger, life));
  return { program: program(ledger), model: model.agent() };
}
