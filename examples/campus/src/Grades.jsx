import { Anchor, Button, Divider, Group, List, Table } from "@mantine/core";
import { Fact, Level, Section } from "./parts";
import { courses } from "./records";

export default function Grades() {
  return (
    <Section title="Results" action={<Button variant="subtle">Print</Button>}>
      <Group>
        <Fact label="Average" value="B" />
        <Fact label="Credits" value={12} />
      </Group>
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Course</Table.Th>
            <Table.Th>Level</Table.Th>
            <Table.Th>Grade</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {courses.map((course) => (
            <Table.Tr key={course.name}>
              <Table.Td>
                <Anchor href="#course">{course.name}</Anchor>
              </Table.Td>
              <Table.Td>
                <Level level={course.level} />
              </Table.Td>
              <Table.Td>{course.grade}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Divider my="sm" />
      <List>
        <List.Item>Appeals close in June.</List.Item>
        <List.Item>Certificates come by post.</List.Item>
      </List>
    </Section>
  );
}
