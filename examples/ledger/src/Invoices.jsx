import { Breadcrumb, Button, Checkbox, Flex, Segmented, Select, Table, Typography } from "antd";
import { Panel, State } from "./parts";
import { invoices } from "./records";

const COLUMNS = [
  { title: "Client", dataIndex: "client", render: (client) => <Typography.Link>{client}</Typography.Link> },
  { title: "Amount", dataIndex: "amount" },
  { title: "State", dataIndex: "state", render: (state) => <State state={state} /> },
];

export default function Invoices() {
  return (
    <Flex vertical gap={16}>
      <Breadcrumb items={[{ title: "Books" }, { title: "This year" }]} />
      <Panel title="Sent" extra={<Button>Export</Button>}>
        <Flex gap={8} align="center">
          <Segmented options={["Month", "Quarter"]} />
          <Select defaultValue="EUR" options={[{ value: "EUR" }, { value: "USD" }]} />
          <Checkbox>Unpaid only</Checkbox>
        </Flex>
        <Table columns={COLUMNS} dataSource={invoices} />
      </Panel>
    </Flex>
  );
}
