import { Accordion, Alert, Button, Col, ListGroup, Row } from "react-bootstrap";
import { Count, Gauge, Panel } from "./parts";
import { goods } from "./records";

export default function Dock() {
  return (
    <>
      <Alert variant="warning" dismissible>
        Gate 3 is closed. <Alert.Link href="#gates">See the gates</Alert.Link>
      </Alert>
      <Row>
        <Gauge label="Shelves" percent={72} />
        <Gauge label="Cold room" percent={40} />
        <Gauge label="Yard" percent={15} />
      </Row>
      <Row>
        <Col md={7}>
          <Panel title="Arriving" footer={<Button size="sm">Check in</Button>}>
            <ListGroup>
              {goods.map((item) => (
                <ListGroup.Item key={item.code} className="d-flex justify-content-between">
                  <span>{item.name}</span>
                  <Count value={item.count} />
                </ListGroup.Item>
              ))}
            </ListGroup>
          </Panel>
        </Col>
        <Col md={5}>
          <Panel title="Shift notes" footer={<Button size="sm">Add a note</Button>}>
            <Accordion defaultActiveKey="early">
              <Accordion.Item eventKey="early">
                <Accordion.Header>Early</Accordion.Header>
                <Accordion.Body>The small forklift is charging.</Accordion.Body>
              </Accordion.Item>
              <Accordion.Item eventKey="late">
                <Accordion.Header>Late</Accordion.Header>
                <Accordion.Body>Lock the yard at ten.</Accordion.Body>
              </Accordion.Item>
            </Accordion>
          </Panel>
        </Col>
      </Row>
    </>
  );
}
