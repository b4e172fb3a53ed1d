import { Badge, Group, Paper, Stack, Text, TextInput, Title } from "@mantine/core";

export function Section({ title, action, children }) {
  return (
    <Paper withBorder p="md">
      <Group justify="space-between" mb="sm">
        <Title order={4}>{title}</Title>
        {action}
      </Group>
      {children}
    </Paper>
  );
}

export function Fact({ label, value }) {
  return (
    <Stack gap={0}>
      <Text c="dimmed">{label}</Text>
      <Text fw={700}>{value}</Text>
    </Stack>
  );
}

export const Level = ({ level }) => <Badge variant="light">{level}</Badge>;

export const Field = (props) => <TextInput mb="sm" {...props} />;
