import { Avatar, Badge, Button, Flex, Layout, Menu, Space, Typography } from "antd";
import { useState } from "react";
import InvoiceModal from "./InvoiceModal";
import Invoices from "./Invoices";
import Overview from "./Overview";

const VIEWS = [
  { key: "overview", label: "Overview" },
  { key: "invoices", label: "Invoices" },
];

export default function App() {
  const [view, setView] = useState("overview");
  const [isWriting, setWriting] = useState(false);
  return (
    <Layout style={{ minHeight: "100vh" }}>
      <Layout.Sider theme="light">
        <Menu items={VIEWS} selectedKeys={[view]} onClick={({ key }) => setView(key)} />
      </Layout.Sider>
      <Layout>
        <Layout.Header style={{ background: "white" }}>
          <Flex justify="space-between" align="center">
            <Typography.Text strong>Quill ledger</Typography.Text>
            <Space>
              <Button type="primary" onClick={() => setWriting(true)}>New invoice</Button>
              <Badge dot>
                <Avatar>MK</Avatar>
              </Badge>
            </Space>
          </Flex>
        </Layout.Header>
        <Layout.Content style={{ padding: 24 }}>{view === "overview" ? <Overview /> : <Invoices />}</Layout.Content>
        <Layout.Footer>Books close on the fifth.</Layout.Footer>
      </Layout>
      <InvoiceModal open={isWriting} onClose={() => setWriting(false)} />
    </Layout>
  );
}
