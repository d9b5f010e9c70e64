import { Pilot, PilotSidebar, usePilotRoutes } from "@agentickit-pai/react";
import {
  createBrowserRouter,
  Outlet,
  RouterProvider,
  redirect,
  useBlocker,
  useLoaderData,
  useLocation,
  useNavigate,
} from "react-router";
import { keeping, query } from "../query.js";
import { Item, load, Orders, routes } from "./pages.js";

const basename = query.has("base") ? "/store" : undefined;

function Routes() {
  const { pathname } = useLocation();
  const navigate = useNavigate();
  usePilotRoutes({
    routes,
    navigate: query.has("loads") ? undefined : navigate,
    path: basename && pathname,
  });
  useBlocker(() => "isBlocking" in window);
  return <Outlet />;
}

const router = createBrowserRouter(
  [
    {
      element: (
        <Pilot {...keeping}>
          <Routes />
          <PilotSidebar />
        </Pilot>
      ),
      children: [
        { path: "/", element: <h1>Home</h1> },
        {
          path: "/items/:id",
          loader: ({ params }) => load(`item-${params.id}`),
          Component: () => <Item name={useLoaderData()} />,
        },
        { path: "/orders", Component: Orders },
        {
          path: "/offer",
          element: null,
          loader: () => load("offer").then(() => redirect("/items/2")),
        },
      ],
    },
  ],
  { basename },
);

export const App = () => <RouterProvider router={router} />;
