import { useState } from "react";
import { Button, Container, Nav, Navbar } from "react-bootstrap";
import Dock from "./Dock";
import ShipmentModal from "./ShipmentModal";
import Stock from "./Stock";

export default function App() {
  const [view, setView] = useState("dock");
  const [isShipping, setShipping] = useState(false);
  return (
    <>
      <Navbar bg="dark" data-bs-theme="dark" className="mb-3">
        <Container>
          <Navbar.Brand>North depot</Navbar.Brand>
          <Nav activeKey={view} onSelect={setView} className="me-auto">
            <Nav.Link eventKey="dock">Dock</Nav.Link>
            <Nav.Link eventKey="stock">Stock</Nav.Link>
          </Nav>
          <Button onClick={() => setShipping(true)}>New shipment</Button>
        </Container>
      </Navbar>
      <Container as="main">{view === "dock" ? <Dock /> : <Stock />}</Container>
      <ShipmentModal show={isShipping} onHide={() => setShipping(false)} />
    </>
  );
}
