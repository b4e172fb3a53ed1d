import { Badge, Card, Col, Form, ProgressBar } from "react-bootstrap";

export function Panel({ title, footer, children }) {
  return (
    <Card className="mb-3">
      <Card.Header>{title}</Card.Header>
      <Card.Body>{children}</Card.Body>
      {footer && <Card.Footer>{footer}</Card.Footer>}
    </Card>
  );
}

export function Gauge({ label, percent }) {
  return (
    <Col>
      <Card body className="mb-3">
        <Card.Title>{label}</Card.Title>
        <ProgressBar now={percent} />
      </Card>
    </Col>
  );
}

export const Count = ({ value }) => <Badge bg={value < 10 ? "danger" : "secondary"}>{value}</Badge>;

export function Field({ label, hint, ...input }) {
  return (
    <Form.Group className="mb-3">
      <Form.Label>{label}</Form.Label>
      <Form.Control {...input} />
      {hint && <Form.Text>{hint}</Form.Text>}
    </Form.Group>
  );
}
