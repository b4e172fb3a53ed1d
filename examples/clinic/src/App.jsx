import { AppBar, Avatar, Badge, Button, Container, Tab, Tabs, Toolbar, Typography } from "@mui/material";
import { useState } from "react";
import BookingDialog from "./BookingDialog";
import Patients from "./Patients";
import Today from "./Today";

export default function App() {
  const [tab, setTab] = useState("today");
  const [isBooking, setBooking] = useState(false);
  return (
    <>
      <AppBar position="static">
        <Toolbar sx={{ gap: 2 }}>
          <Typography variant="h6" sx={{ flexGrow: 1 }}>Paws clinic</Typography>
          <Button color="inherit" onClick={() => setBooking(true)}>Book a visit</Button>
          <Badge badgeContent={2} color="error">
            <Avatar>IO</Avatar>
          </Badge>
        </Toolbar>
      </AppBar>
      <Container component="main">
        <Tabs value={tab} onChange={(_, value) => setTab(value)} sx={{ mb: 2 }}>
          <Tab value="today" label="Today" />
          <Tab value="patients" label="Patients" />
        </Tabs>
        {tab === "today" ? <Today /> : <Patients />}
      </Container>
      <BookingDialog open={isBooking} onClose={() => setBooking(false)} />
    </>
  );
}
