import { AppShell, Avatar, Button, Group, NavLink, Title } from "@mantine/core";
import { useState } from "react";
import Courses from "./Courses";
import EnrolModal from "./EnrolModal";
import Grades from "./Grades";

export default function App() {
  const [view, setView] = useState("courses");
  const [isEnrolling, setEnrolling] = useState(false);
  return (
    <AppShell header={{ height: 60 }} navbar={{ width: 200 }} padding="md">
      <AppShell.Header>
        <Group h="100%" px="md" justify="space-between">
          <Title order={3}>Evening campus</Title>
          <Group>
            <Button onClick={() => setEnrolling(true)}>Enrol now</Button>
            <Avatar>TA</Avatar>
          </Group>
        </Group>
      </AppShell.Header>
      <AppShell.Navbar>
        <NavLink label="Courses" active={view === "courses"} onClick={() => setView("courses")} />
        <NavLink label="Grades" active={view === "grades"} onClick={() => setView("grades")} />
      </AppShell.Navbar>
      <AppShell.Main>{view === "courses" ? <Courses /> : <Grades />}</AppShell.Main>
      <EnrolModal opened={isEnrolling} onClose={() => setEnrolling(false)} />
    </AppShell>
  );
}
