import { useValues } from "./values.js";

export function Controls() {
  const [values, set] = useValues({
    phone: "",
    seats: "2",
    price: "",
    country: "Sweden",
    city: "",
    isInsured: false,
  });
  const cities = values.country === "Norway" ? ["Oslo", "Bergen"] : ["Lund"];
  return (
    <form>
      <label>
        Phone
        <input
          value={values.phone}
          onChange={({ target }) => set("phone")(target.value.replace(/(\d{3})(?=\d)/g, "$1-"))}
        />
      </label>
      <label>
        Seats
        <input
          value={values.seats}
          onChange={({ target }) => Number(target.value) <= 4 && set("seats")(target.value)}
        />
      </label>
      <label>
        Price
        <input
          value={values.price}
          onChange={({ target }) => set("price")(target.value)}
          onBlur={() => values.price && set("price")(Number(values.price).toFixed(2))}
        />
      </label>
      <label>
        Country
        <select value={values.country} onChange={({ target }) => set("country")(target.value)}>
          <option>Sweden</option>
          <option>Norway</option>
        </select>
      </label>
      <label>
        City
        <select value={values.city} onChange={({ target }) => set("city")(target.value)}>
          <option value="">Choose</option>
          {cities.map((city) => (
            <option key={city}>{city}</option>
          ))}
        </select>
      </label>
      <label>
        <input type="checkbox" checked={values.isInsured} onChange={() => {}} /> Insured
      </label>
      <button type="submit">Save</button>
    </form>
  );
}
