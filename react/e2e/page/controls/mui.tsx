import Autocomplete from "@mui/material/Autocomplete";
import Checkbox from "@mui/material/Checkbox";
import Dialog from "@mui/material/Dialog";
import FormControlLabel from "@mui/material/FormControlLabel";
import Menu from "@mui/material/Menu";
import MenuItem from "@mui/material/MenuItem";
import Slider from "@mui/material/Slider";
import Switch from "@mui/material/Switch";
import { createTheme, ThemeProvider } from "@mui/material/styles";
import Tab from "@mui/material/Tab";
import Tabs from "@mui/material/Tabs";
import TextField from "@mui/material/TextField";
import { useEffect, useState } from "react";
import { COUNTRIES, useValues } from "./values.js";

const CITIES = ["Paris, Texas", "Oslo", "Paris", "Lund"];
const countries = COUNTRIES.map((country) => (
  <MenuItem key={country} value={country}>
    {country}
  </MenuItem>
));

/** Every act waits for its animations to end. */
const brisk = createTheme({
  transitions: { create: () => "opacity 40ms" },
  components: {
    MuiButtonBase: { defaultProps: { disableRipple: true } },
    MuiCheckbox: { defaultProps: { disableRipple: true } },
    MuiSwitch: { defaultProps: { disableRipple: true } },
    MuiMenu: { defaultProps: { transitionDuration: 40 } },
  },
});

export function Controls() {
  const [values, set] = useValues({
    country: "Sweden",
    visited: ["Denmark"],
    city: null as string | null,
    tags: ["Work", "Rail"],
    isInsured: false,
    hasAlerts: false,
    nights: 1,
    did: [] as string[],
  });
  const [tab, setTab] = useState(0);
  const [menu, setMenu] = useState<Element>();
  const [isMoving, setMoving] = useState(false);
  const city = <City value={values.city} onChange={set("city")} />;
  return (
    <ThemeProvider theme={brisk}>
      <Tabs value={tab} onChange={(_, next) => setTab(next)}>
        <Tab label="Trip" />
        <Tab label="More" />
      </Tabs>
      {tab === 0 && (
        <form>
          <TextField
            select
            label="Country"
            value={values.country}
            onChange={({ target }) => set("country")(target.value)}
          >
            {countries}
          </TextField>
          <TextField
            select
            label="Visited"
            slotProps={{ select: { multiple: true } }}
            value={values.visited}
            onChange={({ target }) => set("visited")([target.value].flat())}
          >
            {countries}
          </TextField>
          {city}
          <Autocomplete
            multiple
            options={["Work", "Rail", "Family"]}
            value={values.tags}
            onChange={(_, tags) => set("tags")(tags)}
            renderInput={(params) => <TextField {...params} label="Tags" />}
          />
          <FormControlLabel
            label="Insured"
            control={
              <Checkbox checked={values.isInsured} onChange={(_, on) => set("isInsured")(on)} />
            }
          />
          <FormControlLabel
            label="Alerts"
            control={
              <Switch checked={values.hasAlerts} onChange={(_, on) => set("hasAlerts")(on)} />
            }
          />
          <Slider
            aria-label="Nights"
            max={14}
            value={values.nights}
            onChange={(_, it) => set("nights")(it)}
          />
          <button type="submit">Save</button>
        </form>
      )}
      {tab === 1 && (
        <div>
          <button type="button" aria-haspopup="menu" onClick={(it) => setMenu(it.currentTarget)}>
            Actions
          </button>
          <button type="button" aria-haspopup="dialog" onClick={() => setMoving(true)}>
            Move
          </button>
        </div>
      )}
      <Menu open={Boolean(menu)} anchorEl={menu} onClose={() => setMenu(undefined)}>
        <MenuItem
          onClick={() => {
            set("did")([...values.did, "archive"]);
            setMenu(undefined);
          }}
        >
          Archive
        </MenuItem>
      </Menu>
      <Dialog open={isMoving} onClose={() => setMoving(false)} aria-labelledby="moving" fullWidth>
        <h2 id="moving">New address</h2>
        {city}
      </Dialog>
    </ThemeProvider>
  );
}

/** It lists two cities at first, and searches the rest after a pause in the typing. */
function City(props: { value: string | null; onChange: (city: string | null) => void }) {
  const [text, setText] = useState("");
  const [options, setOptions] = useState(CITIES.slice(0, 2));
  useEffect(() => {
    if (!text) return;
    const timer = setTimeout(async () => {
      await (await fetch("/script")).text();
      setOptions(CITIES.filter((city) => city.startsWith(text.slice(0, 3))));
    }, 250);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <Autocomplete
      options={options}
      filterOptions={(all) => all}
      value={props.value}
      onChange={(_, city) => props.onChange(city)}
      onInputChange={(_, typed, reason) => reason === "input" && setText(typed)}
      renderInput={(params) => <TextField {...params} label="City" />}
    />
  );
}
