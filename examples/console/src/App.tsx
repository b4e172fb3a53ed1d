import { Deployments } from "@/components/Deployments";
import { Invite } from "@/components/Invite";
import { Sidebar } from "@/components/Sidebar";
import { Button, Card, CardTitle, Input } from "@/components/ui";

function Stat({ label, value, trend }: { label: string; value: string; trend: string }) {
  return (
    <Card>
      <CardTitle>{label}</CardTitle>
      <p className="mt-2 text-3xl font-semibold">{value}</p>
      <p className="mt-1 text-note text-emerald-700">{trend}</p>
    </Card>
  );
}

export default function App() {
  return (
    <div className="flex min-h-screen">
      <Sidebar current="Overview" />
      <main className="mx-auto w-full max-w-5xl p-8">
        <header className="flex flex-wrap items-center gap-3">
          <h1 className="mr-auto text-2xl font-semibold">Overview</h1>
          <Input aria-label="Search" placeholder="Search services" className="w-56" />
          <Button variant="outline">Export</Button>
          <Invite />
        </header>
        <div className="mt-6 grid gap-4 md:grid-cols-3">
          <Stat label="Requests" value="4.2M" trend="Up 12% this week" />
          <Stat label="Median latency" value="38 ms" trend="Down 4 ms this week" />
          <Stat label="Uptime" value="99.98%" trend="No incidents" />
        </div>
        <Deployments />
      </main>
    </div>
  );
}
