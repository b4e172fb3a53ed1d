import { Button, Dialog, DialogActions, DialogContent, DialogContentText, DialogTitle, Stack } from "@mui/material";
import { Field } from "./parts";

export default function BookingDialog({ open, onClose }) {
  return (
    <Dialog open={open} onClose={onClose}>
      <DialogTitle>New visit</DialogTitle>
      <DialogContent>
        <Stack spacing={2}>
          <DialogContentText>We text the keeper a day before.</DialogContentText>
          <Field label="Patient" />
          <Field label="Reason" helperText="The vet reads this first." />
        </Stack>
      </DialogContent>
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button onClick={onClose}>Confirm</Button>
      </DialogActions>
    </Dialog>
  );
}
