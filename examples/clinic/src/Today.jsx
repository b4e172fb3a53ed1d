import {
  Alert,
  AlertTitle,
  Avatar,
  Box,
  Button,
  Divider,
  FormControlLabel,
  Grid,
  LinearProgress,
  List,
  ListItem,
  ListItemAvatar,
  ListItemText,
  Stack,
  Switch,
} from "@mui/material";
import { Figure, Section, Status } from "./parts";
import { patients } from "./records";

export default function Today() {
  return (
    <Stack spacing={2}>
      <Alert severity="warning">
        <AlertTitle>Low stock</AlertTitle>
        Two doses of rabies vaccine are left.
      </Alert>
      <Box sx={{ display: "flex", gap: 2 }}>
        <Figure label="Visits" value={patients.length} />
        <Figure label="Surgeries" value={1} />
        <Figure label="Kennels in use" value="60%">
          <LinearProgress variant="determinate" value={60} />
        </Figure>
      </Box>
      <Grid container spacing={2}>
        <Grid size={8}>
          <Section title="Waiting room" action={<Button>Call next</Button>}>
            <List>
              {patients.map((patient) => (
                <ListItem key={patient.name} secondaryAction={<Status status={patient.status} />}>
                  <ListItemAvatar>
                    <Avatar>{patient.name[0]}</Avatar>
                  </ListItemAvatar>
                  <ListItemText primary={patient.name} secondary={patient.keeper} />
                </ListItem>
              ))}
            </List>
          </Section>
        </Grid>
        <Grid size={4}>
          <Section title="Front desk" action={<Button>Hand over</Button>}>
            <FormControlLabel control={<Switch defaultChecked />} label="Take walk-ins" />
            <Divider />
            <FormControlLabel control={<Switch />} label="Forward calls" />
          </Section>
        </Grid>
      </Grid>
    </Stack>
  );
}
