import { Card, CardContent, CardHeader, Chip, Paper, Stack, TextField, Typography } from "@mui/material";

export function Section({ title, action, children }) {
  return (
    <Card variant="outlined">
      <CardHeader title={title} action={action} />
      <CardContent>{children}</CardContent>
    </Card>
  );
}

export function Figure({ label, value, children }) {
  return (
    <Paper sx={{ p: 2, flex: 1 }}>
      <Stack spacing={1}>
        <Typography color="text.secondary">{label}</Typography>
        <Typography variant="h4">{value}</Typography>
        {children}
      </Stack>
    </Paper>
  );
}

export const Status = ({ status }) => <Chip size="small" label={status} color={status === "Late" ? "error" : "default"} />;

export const Field = (props) => <TextField fullWidth size="small" {...props} />;
