import { Badge, Button, Card, CardTitle } from "@/components/ui";

const deployments = [
  { service: "storefront", change: "Speed up the basket", state: "ready" },
  { service: "search", change: "Rank by freshness", state: "building" },
  { service: "billing", change: "Round VAT per line", state: "failed" },
] as const;

export function Deployments() {
  return (
    <Card className="mt-6">
      <div className="flex items-center justify-between">
        <CardTitle className="text-base text-slate-900">Recent deployments</CardTitle>
        <Button asChild variant="ghost" size="small">
          <a href="#Deployments">View all</a>
        </Button>
      </div>
      <table className="mt-4 w-full text-left text-sm">
        <thead className="text-slate-600">
          <tr>
            <th className="pb-2 font-normal">Service</th>
            <th className="pb-2 font-normal">Change</th>
            <th className="pb-2 font-normal">State</th>
          </tr>
        </thead>
        <tbody>
          {deployments.map(({ service, change, state }) => (
            <tr key={service} className="border-t border-line">
              <td className="py-3 font-mono">{service}</td>
              <td className="py-3">{change}</td>
              <td className="py-3">
                <Badge tone={state}>{state}</Badge>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
