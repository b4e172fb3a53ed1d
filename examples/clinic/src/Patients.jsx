import {
  Button,
  Checkbox,
  Link,
  Pagination,
  Stack,
  Table,
  TableBody,
  TableCell,
  TableHead,
  TableRow,
} from "@mui/material";
import { Field, Section, Status } from "./parts";
import { patients } from "./records";

function PatientRow({ patient }) {
  return (
    <TableRow hover>
      <TableCell padding="checkbox">
        <Checkbox />
      </TableCell>
      <TableCell>
        <Link href="#record">{patient.name}</Link>
      </TableCell>
      <TableCell>{patient.kind}</TableCell>
      <TableCell>{patient.keeper}</TableCell>
      <TableCell>
        <Status status={patient.status} />
      </TableCell>
    </TableRow>
  );
}

export default function Patients() {
  return (
    <Section title="All patients" action={<Button>Export</Button>}>
      <Stack direction="row" spacing={2}>
        <Field label="Name" />
        <Field label="Keeper" />
      </Stack>
      <Table size="small">
        <TableHead>
          <TableRow>
            <TableCell />
            <TableCell>Name</TableCell>
            <TableCell>Kind</TableCell>
            <TableCell>Keeper</TableCell>
            <TableCell>Status</TableCell>
          </TableRow>
        </TableHead>
        <TableBody>
          {patients.map((patient) => (
            <PatientRow key={patient.name} patient={patient} />
          ))}
        </TableBody>
      </Table>
      <Pagination count={2} sx={{ mt: 2 }} />
    </Section>
  );
}
