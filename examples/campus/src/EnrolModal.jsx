import { Button, Checkbox, Group, Modal } from "@mantine/core";
import { Field } from "./parts";

export default function EnrolModal({ opened, onClose }) {
  return (
    <Modal opened={opened} onClose={onClose} title="Join a course">
      <Field label="Course" />
      <Field label="Email" description="The receipt goes here." />
      <Checkbox label="I am a returning student" />
      <Group justify="flex-end" mt="md">
        <Button variant="default" onClick={onClose}>Cancel</Button>
        <Button onClick={onClose}>Join</Button>
      </Group>
    </Modal>
  );
}
