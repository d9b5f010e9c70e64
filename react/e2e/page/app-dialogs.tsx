import MuiDialog from "@mui/material/Dialog";
import * as Radix from "@radix-ui/react-dialog";
import { useRef, useState } from "react";

const field = (
  <label>
    Address <input />
  </label>
);

/** An app's own modal dialog, in each of three common makes. */
export function AppDialogs() {
  const native = useRef<HTMLDialogElement>(null);
  const [isMuiOpen, setMuiOpen] = useState(false);
  return (
    <div>
      <Radix.Root>
        <Radix.Trigger>Radix</Radix.Trigger>
        <Radix.Portal>
          <Radix.Overlay className="overlay" />
          <Radix.Content className="radix" aria-describedby={undefined}>
            <Radix.Title>Delivery</Radix.Title>
            {field}
          </Radix.Content>
        </Radix.Portal>
      </Radix.Root>
      <button type="button" onClick={() => setMuiOpen(true)}>
        MUI
      </button>
      <MuiDialog open={isMuiOpen} onClose={() => setMuiOpen(false)} aria-labelledby="mui-title">
        <h2 id="mui-title">Delivery</h2>
        {field}
      </MuiDialog>
      <button type="button" onClick={() => native.current?.showModal()}>
        Native
      </button>
      <dialog ref={native} aria-label="Delivery">
        {field}
      </dialog>
    </div>
  );
}
