import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { FileChange } from "../../../../shared/evidence.ts";
import { totalOf } from "../../../words.ts";
import { visiblePath } from "../text/sentence.tsx";
import { LineCounts, Size, spelled } from "../ui/standing.tsx";

const TONES = { added: "good", modified: "warn", deleted: "bad", renamed: "accent" };

function Letter({ status }: FileChange) {
  return (
    <abbr class={`letter tone ${TONES[status]}`} title={spelled(status)}>
      {spelled(status)[0]}
    </abbr>
  );
}

interface HeadingProps {
  file: FileChange;
  at: number;
  isFolded: boolean;
  turn(): void;
}

export function FileHeading({ file, at, isFolded, turn }: HeadingProps) {
  return (
    <h2 class="file">
      <button type="button" id={`row-${at}`} aria-expanded={!isFolded} onClick={turn}>
        <ChevronRight class="chevron" />
        <Letter {...file} />
        <span class="grow mono">{visiblePath(file.from === null ? file.path : `${file.from} → ${file.path}`)}</span>
        {!file.binary && <LineCounts {...file} />}
      </button>
    </h2>
  );
}

interface ListProps {
  files: FileChange[];
  current?: string;
  jump(path: string): void;
  children: ComponentChildren;
}

export function FileList({ files, current, jump, children }: ListProps) {
  const list = useRef<VirtualizerHandle>(null);
  const changes = useMemo(() => totalOf(files), [files]);
  useEffect(() => {
    const index = files.findIndex(({ path }) => path === current);
    list.current?.scrollToIndex(index, { align: "nearest" });
  }, [current]);
  return (
    <nav class="files" aria-label="Changed files">
      <p>
        <Size changes={changes} />
      </p>
      <div class="scroll">
        <Virtualizer ref={list} data={files} as="ul" item="li">
          {(file) => {
            const folders = visiblePath(file.path).split("/");
            return (
              <button
                type="button"
                key={file.path}
                title={visiblePath(file.path)}
                aria-current={file.path === current}
                onClick={() => jump(file.path)}
              >
                <Letter {...file} />
                <span class="clip">
                  {folders.pop()} <span class="muted">{folders.join("/")}</span>
                </span>
              </button>
            );
          }}
        </Virtualizer>
      </div>
      {children}
    </nav>
  );
}
