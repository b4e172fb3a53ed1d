import { Alert, Avatar, Button, Col, Divider, Flex, Progress, Row, Space, Switch, Typography } from "antd";
import { Panel, State, Total } from "./parts";
import { invoices } from "./records";

export default function Overview() {
  return (
    <Flex vertical gap={16}>
      <Alert type="info" title="The tax return is due in nine days." />
      <Row gutter={16}>
        <Total title="Billed" value={2370} />
        <Total title="Overdue" value={860} />
        <Total title="Collected" value={1510}>
          <Progress percent={64} />
        </Total>
      </Row>
      <Row gutter={16}>
        <Col span={14}>
          <Panel title="Latest" extra={<Button>Remind all</Button>}>
            {invoices.map((invoice) => (
              <Flex key={invoice.key} justify="space-between" align="center">
                <Space>
                  <Avatar>{invoice.client[0]}</Avatar>
                  <Typography.Text>{invoice.client}</Typography.Text>
                </Space>
                <State state={invoice.state} />
              </Flex>
            ))}
          </Panel>
        </Col>
        <Col span={10}>
          <Panel title="Reminders" extra={<Button>Preview</Button>}>
            <Space>
              <Switch defaultChecked />
              <Typography.Text>After a week</Typography.Text>
            </Space>
            <Divider />
            <Space>
              <Switch />
              <Typography.Text>After a month</Typography.Text>
            </Space>
          </Panel>
        </Col>
      </Row>
    </Flex>
  );
}
