import { useEffect, useErrorBoundary } from "preact/hooks";
import { Board, Discarded } from "../board/board.tsx";
import { Morning } from "../morning/morning.tsx";
import { status, tasks } from "../state/queue.ts";
import { route } from "../state/route.ts";
import { TaskView } from "../task/view.tsx";
import { dialog } from "../ui/dialog.tsx";
import { Pending } from "../ui/notice.tsx";
import { spelled } from "../ui/standing.tsx";
import { Toasts } from "../ui/toasts.tsx";
import { Banners } from "./banners.tsx";
import { Header } from "./header.tsx";

export function App() {
  return (
    <>
      <Header />
      <Banners />
      <main>
        <View />
      </main>
      <Overlay />
      <Toasts />
    </>
  );
}

const Overlay = () => dialog.value;

function View() {
  const at = route.value;
  const [error, reset] = useErrorBoundary();
  useEffect(reset, [at]);

  const needing = status.value?.counts.parked;
  const name = at.view === "task" ? `#${at.id} ${tasks.value?.get(at.id)?.title ?? ""}` : spelled(at.view);
  useEffect(() => {
    document.title = `${needing ? `(${needing}) ` : ""}${name} · xone`;
  }, [needing, name]);

  if (error || !tasks.value) return <Pending error={error} />;
  if (at.view === "task") return <TaskView key={at.id} id={at.id} tab={at.tab} />;
  if (at.view === "morning") return <Morning />;
  return at.view === "board" ? <Board /> : <Discarded />;
}
