import { usePilotForm } from "@agentickit-pai/react";
import FormControl from "@mui/material/FormControl";
import InputLabel from "@mui/material/InputLabel";
import MenuItem from "@mui/material/MenuItem";
import Select from "@mui/material/Select";
import TextField from "@mui/material/TextField";
import { Controller, useForm } from "react-hook-form";
import { query } from "../query.js";
import { COUNTRIES, Form, show } from "./frame.js";

const countries = Object.entries(COUNTRIES).map(([value, label]) => (
  <MenuItem key={value} value={value}>
    {label}
  </MenuItem>
));

function Mui() {
  const form = useForm({
    defaultValues: {
      country: "",
      visited: [],
      nights: 1,
      home: "se",
      ...(query.has("next") && { next: "" }),
    },
  });
  const { control, register, handleSubmit } = usePilotForm(form);
  return (
    <Form handleSubmit={handleSubmit}>
      <FormControl>
        <InputLabel id="country">Destination</InputLabel>
        <Controller
          name="country"
          control={control}
          render={({ field }) => (
            <Select labelId="country" {...field}>
              {countries}
            </Select>
          )}
        />
      </FormControl>
      <Controller
        name="visited"
        control={control}
        render={({ field }) => (
          <TextField select label="Visited" slotProps={{ select: { multiple: true } }} {...field}>
            {countries}
          </TextField>
        )}
      />
      <Controller
        name="nights"
        control={control}
        render={({ field }) => (
          <TextField select label="Stay" {...field}>
            <MenuItem value={1}>One night</MenuItem>
            <MenuItem value={7}>A week</MenuItem>
          </TextField>
        )}
      />
      <TextField select label="Home" defaultValue="se" {...register("home")}>
        {countries}
      </TextField>
      {query.has("next") && (
        <TextField select label="Next trip" defaultValue="" {...register("next")}>
          {countries}
        </TextField>
      )}
      {query.has("resets") && (
        <button type="button" onClick={() => form.reset()}>
          Start over
        </button>
      )}
    </Form>
  );
}

show(<Mui />);
