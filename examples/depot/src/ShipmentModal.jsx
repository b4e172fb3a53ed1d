import { Button, Form, Modal } from "react-bootstrap";
import { Field } from "./parts";

export default function ShipmentModal({ show, onHide }) {
  return (
    <Modal show={show} onHide={onHide}>
      <Modal.Header closeButton>
        <Modal.Title>Ship goods</Modal.Title>
      </Modal.Header>
      <Modal.Body>
        <Form>
          <Field label="Customer" />
          <Field label="Pallets" type="number" hint="A truck takes twelve." />
          <Form.Check id="fragile" label="Fragile" />
        </Form>
      </Modal.Body>
      <Modal.Footer>
        <Button variant="secondary" onClick={onHide}>Cancel</Button>
        <Button onClick={onHide}>Ship</Button>
      </Modal.Footer>
    </Modal>
  );
}
