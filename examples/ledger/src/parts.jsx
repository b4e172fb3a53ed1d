import { Card, Col, Form, Input, Statistic, Tag } from "antd";

export function Panel({ title, extra, children }) {
  return (
    <Card title={title} extra={extra}>
      {children}
    </Card>
  );
}

export function Total({ title, value, children }) {
  return (
    <Col span={8}>
      <Card size="small">
        <Statistic title={title} value={value} />
        {children}
      </Card>
    </Col>
  );
}

export const State = ({ state }) => <Tag color={state === "Overdue" ? "red" : "green"}>{state}</Tag>;

export function Field({ label, name }) {
  return (
    <Form.Item label={label} name={name}>
      <Input />
    </Form.Item>
  );
}
