import { createPortal } from "react-dom";
import styled from "styled-components";
import { Action, MainAction, Row } from "./controls";

const Backdrop = styled.div`
  position: fixed;
  inset: 0;
  display: grid;
  place-items: center;
  background: rgb(23 35 29 / 55%);
`;

const Sheet = styled.div`
  width: 340px;
  padding: 28px;
  border-radius: 16px;
  background: white;

  h2 {
    margin: 0 0 16px;
  }
`;

const Day = styled.input.attrs({ type: "date" })`
  display: block;
  margin: 4px 0 20px;
  padding: 8px;
  font: inherit;
`;

export function Planner({ trail, onClose }) {
  return createPortal(
    <Backdrop>
      <Sheet role="dialog" aria-modal="true" aria-labelledby="planner-title">
        <h2 id="planner-title">{trail.name}</h2>
        <label>
          Which day?
          <Day name="day" />
        </label>
        <Row>
          <MainAction onClick={onClose}>Save plan</MainAction>
          <Action onClick={onClose}>Not now</Action>
        </Row>
      </Sheet>
    </Backdrop>,
    document.body,
  );
}
