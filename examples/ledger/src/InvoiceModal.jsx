import { Form, InputNumber, Modal, Radio } from "antd";
import { Field } from "./parts";

export default function InvoiceModal({ open, onClose }) {
  return (
    <Modal title="Write an invoice" open={open} onOk={onClose} onCancel={onClose}>
      <Form layout="vertical">
        <Field label="Client" name="client" />
        <Field label="Reference" name="reference" />
        <Form.Item label="Amount">
          <InputNumber />
        </Form.Item>
        <Form.Item label="Due in">
          <Radio.Group defaultValue={14}>
            <Radio value={14}>14 days</Radio>
            <Radio value={30}>30 days</Radio>
          </Radio.Group>
        </Form.Item>
      </Form>
    </Modal>
  );
}
