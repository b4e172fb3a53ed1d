import { Alert, Button, Card, Group, Progress, SimpleGrid, Stack, Switch, Text } from "@mantine/core";
import { Fact, Level, Section } from "./parts";
import { courses } from "./records";

function CourseCard({ course }) {
  return (
    <Card withBorder>
      <Group justify="space-between">
        <Text>{course.name}</Text>
        <Level level={course.level} />
      </Group>
      <Text>{course.teacher}</Text>
      <Progress value={course.done} mt="sm" />
    </Card>
  );
}

export default function Courses() {
  return (
    <Stack>
      <Alert title="Room change">Astronomy meets on the roof this week.</Alert>
      <Section title="This term" action={<Button variant="subtle">Timetable</Button>}>
        <SimpleGrid cols={3}>
          {courses.map((course) => (
            <CourseCard key={course.name} course={course} />
          ))}
        </SimpleGrid>
      </Section>
      <Section title="Attendance" action={<Button variant="subtle">Report absence</Button>}>
        <Group>
          <Fact label="Present" value={21} />
          <Fact label="Missed" value={2} />
          <Switch label="Remind me" />
        </Group>
      </Section>
    </Stack>
  );
}
