import { Breadcrumb, Button, ButtonGroup, Form, InputGroup, Pagination, Table } from "react-bootstrap";
import { Count, Panel } from "./parts";
import { goods } from "./records";

function StockRow({ item }) {
  return (
    <tr>
      <td>{item.name}</td>
      <td>{item.bay}</td>
      <td>
        <Count value={item.count} />
      </td>
      <td>
        <ButtonGroup size="sm">
          <Button variant="light">Move</Button>
          <Button variant="light">Reorder</Button>
        </ButtonGroup>
      </td>
    </tr>
  );
}

export default function Stock() {
  return (
    <>
      <Breadcrumb>
        <Breadcrumb.Item href="#depots">Depots</Breadcrumb.Item>
        <Breadcrumb.Item active>North</Breadcrumb.Item>
      </Breadcrumb>
      <Panel title="On the shelves">
        <InputGroup className="mb-3">
          <InputGroup.Text>Code</InputGroup.Text>
          <Form.Control placeholder="A-104" />
        </InputGroup>
        <Table responsive>
          <tbody>
            {goods.map((item) => (
              <StockRow key={item.code} item={item} />
            ))}
          </tbody>
        </Table>
        <Pagination>
          <Pagination.Prev />
          <Pagination.Item active>1</Pagination.Item>
          <Pagination.Item>2</Pagination.Item>
          <Pagination.Next />
        </Pagination>
      </Panel>
    </>
  );
}
