import { render } from "preact";
import { JobPage } from "./views/job.tsx";
import { JobListPage } from "./views/job-list.tsx";
import { OverviewPage } from "./views/overview.tsx";

const [, section, id] = location.pathname.split("/");

render(id ? <JobPage id={id} /> : section ? <JobListPage /> : <OverviewPage />, document.body);
