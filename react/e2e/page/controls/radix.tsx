import * as Checkbox from "@radix-ui/react-checkbox";
import * as Dialog from "@radix-ui/react-dialog";
import * as Menu from "@radix-ui/react-dropdown-menu";
import * as Popover from "@radix-ui/react-popover";
import * as Radio from "@radix-ui/react-radio-group";
import * as Select from "@radix-ui/react-select";
import * as Switch from "@radix-ui/react-switch";
import * as Tabs from "@radix-ui/react-tabs";
import { COUNTRIES, useValues } from "./values.js";

export function Controls() {
  const [values, set] = useValues({
    country: "Norway",
    home: "",
    isInsured: false as Checkbox.CheckedState,
    hasAlerts: false,
    seat: "Aisle",
    did: [] as string[],
  });
  const did = (what: string) => () => set("did")([...values.did, what]);
  return (
    <Tabs.Root defaultValue="trip">
      <Tabs.List>
        <Tabs.Trigger value="trip">Trip</Tabs.Trigger>
        <Tabs.Trigger value="more">More</Tabs.Trigger>
      </Tabs.List>
      <Tabs.Content value="trip">
        <form>
          <Country label="Country" value={values.country} onChange={set("country")} />
          <label htmlFor="insured">Insured</label>
          <Checkbox.Root id="insured" checked={values.isInsured} onCheckedChange={set("isInsured")}>
            <Checkbox.Indicator>✓</Checkbox.Indicator>
          </Checkbox.Root>
          <label htmlFor="alerts">Alerts</label>
          <Switch.Root id="alerts" checked={values.hasAlerts} onCheckedChange={set("hasAlerts")} />
          <Radio.Root aria-label="Seat" value={values.seat} onValueChange={set("seat")}>
            {["Aisle", "Window"].map((seat) => (
              <label key={seat} htmlFor={seat}>
                <Radio.Item id={seat} value={seat} /> {seat}
              </label>
            ))}
          </Radio.Root>
          <button type="submit">Save</button>
        </form>
      </Tabs.Content>
      <Tabs.Content value="more">
        <Menu.Root>
          <Menu.Trigger>Actions</Menu.Trigger>
          <Menu.Portal>
            <Menu.Content className="popup">
              <Menu.Item onSelect={did("archive")}>Archive</Menu.Item>
            </Menu.Content>
          </Menu.Portal>
        </Menu.Root>
        <Popover.Root>
          <Popover.Trigger>Share</Popover.Trigger>
          <Popover.Portal>
            <Popover.Content className="popup">
              <Popover.Close onClick={did("publish")}>Publish</Popover.Close>
            </Popover.Content>
          </Popover.Portal>
        </Popover.Root>
        <Dialog.Root>
          <Dialog.Trigger>Move</Dialog.Trigger>
          <Dialog.Portal>
            <Dialog.Content className="popup dialog" aria-describedby={undefined}>
              <Dialog.Title>New address</Dialog.Title>
              <form>
                <Country label="Home" value={values.home} onChange={set("home")} />
                <Dialog.Close onClick={did("move")}>Apply</Dialog.Close>
              </form>
            </Dialog.Content>
          </Dialog.Portal>
        </Dialog.Root>
      </Tabs.Content>
    </Tabs.Root>
  );
}

function Country(props: { label: string; value: string; onChange: (value: string) => void }) {
  return (
    <Select.Root value={props.value} onValueChange={props.onChange}>
      <Select.Trigger aria-label={props.label}>
        <Select.Value placeholder="Choose" />
        <Select.Icon />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content className="popup">
          <Select.Viewport>
            {COUNTRIES.map((country) => (
              <Select.Item key={country} value={country}>
                <Select.ItemText>{country}</Select.ItemText>
                <Select.ItemIndicator>✓</Select.ItemIndicator>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  );
}
