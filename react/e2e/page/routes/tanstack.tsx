import { Pilot, PilotSidebar, usePilotRoutes } from "@agentickit-pai/react";
import {
  createRootRoute,
  createRoute,
  createRouter,
  Outlet,
  RouterProvider,
  redirect,
  useBlocker,
  useLoaderData,
  useRouter,
} from "@tanstack/react-router";
import { keeping } from "../query.js";
import { Item, load, Orders, routes } from "./pages.js";

function Routes() {
  const router = useRouter();
  usePilotRoutes({ routes, navigate: (href) => router.navigate({ href }) });
  useBlocker({ shouldBlockFn: () => "isBlocking" in window, enableBeforeUnload: false });
  return <Outlet />;
}

const root = createRootRoute({
  component: () => (
    <Pilot {...keeping}>
      <Routes />
      <PilotSidebar />
    </Pilot>
  ),
});
const getParentRoute = () => root;

const routeTree = root.addChildren([
  createRoute({ getParentRoute, path: "/", component: () => <h1>Home</h1> }),
  createRoute({
    getParentRoute,
    path: "/items/$id",
    loader: ({ params }) => load(`item-${params.id}`),
    component: () => <Item name={useLoaderData({ strict: false })} />,
  }),
  createRoute({ getParentRoute, path: "/orders", component: Orders }),
  createRoute({
    getParentRoute,
    path: "/offer",
    async beforeLoad() {
      await load("offer");
      throw redirect({ href: "/items/2" });
    },
  }),
]);
const router = createRouter({ routeTree });

export const App = () => <RouterProvider router={router} />;
