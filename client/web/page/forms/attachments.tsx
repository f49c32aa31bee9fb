import type { Signal } from "@preact/signals";
import { type LucideIcon, Paperclip, X } from "lucide-preact";
import { useRef } from "preact/hooks";
import { IconButton } from "../ui/icon-button.tsx";

type Files = Signal<File[]>;

/** The handlers of a form that takes files by drop and by paste. */
export function takingFiles(files: Files) {
  function take(event: Event, transfer: DataTransfer | null) {
    if (!transfer?.files.length) return;
    event.preventDefault();
    files.value = [...files.value, ...transfer.files];
  }
  return {
    onDrop: (event: DragEvent) => take(event, event.dataTransfer),
    // An office program copies a picture of the text along with the text.
    onPaste: (event: ClipboardEvent) =>
      event.clipboardData?.types.includes("text/rtf") || take(event, event.clipboardData),
  };
}

export function AttachButton({ files }: { files: Files }) {
  const picker = useRef<HTMLInputElement>(null);
  function take({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    files.value = [...files.value, ...(input.files ?? [])];
    input.value = "";
  }
  return (
    <>
      <input ref={picker} type="file" multiple hidden onChange={take} />
      <IconButton
        icon={Paperclip}
        label="Attach files"
        hint="Attach files. You can also drop or paste them"
        run={() => picker.current?.click()}
      />
    </>
  );
}

interface ChipProps {
  name: string;
  title?: string;
  icon: LucideIcon;
  remove(): void;
}

export function Chip({ name, title, icon: Icon, remove }: ChipProps) {
  return (
    <span class="chip" title={title}>
      <Icon />
      <span class="clip">{name}</span>
      <IconButton icon={X} label={`Remove ${name}`} run={remove} />
    </span>
  );
}

export function FileChips({ files }: { files: Files }) {
  return files.value.map((file, at) => (
    <Chip key={at} name={file.name} remove={() => (files.value = files.value.toSpliced(at, 1))} icon={Paperclip} />
  ));
}
