"""The DOM that Material UI's components make, where it is the same in versions 4 to 7."""

from __future__ import annotations

PACKAGES = ("@mui/material", "@mui/lab", "@mui/system", "@material-ui/core")


def _by_name(groups: dict[str, str]) -> dict[str, str]:
    return {name: key for key, names in groups.items() for name in names.split()}


# One element around the children. An empty tag depends on props.
SINGLE = _by_name(
    {
        "div": "AccordionDetails AlertTitle Box ButtonGroup Card CardActions CardContent Container DialogActions "
        "DialogContent FormControl FormGroup Grid Grid2 ListItemAvatar ListItemIcon ListItemSecondaryAction Paper "
        "RadioGroup Stack TableContainer TimelineContent TimelineSeparator ToggleButtonGroup Toolbar Unstable_Grid2",
        "": "DialogTitle ListSubheader TableCell Typography",
        "a": "Link",
        "header": "AppBar",
        "label": "FormLabel",
        "li": "TimelineItem",
        "p": "DialogContentText FormHelperText",
        "span": "TimelineConnector TimelineDot",
        "svg": "SvgIcon",
        "table": "Table",
        "tbody": "TableBody",
        "thead": "TableHead",
        "tr": "TableRow",
        "ul": "List MenuList Timeline",
    }
)
# The component that each is built on, whose class comes first.
BASES = _by_name(
    {
        "ButtonBase": "AccordionSummary BottomNavigationAction Button CardActionArea Checkbox Fab IconButton "
        "ListItemButton MenuItem Radio StepButton Tab TableSortLabel ToggleButton",
        "FormControl": "TextField",
        "FormGroup": "RadioGroup",
        "FormLabel": "InputLabel",
        "InputBase": "FilledInput Input OutlinedInput Select",
        "List": "MenuList",
        "Paper": "Accordion Alert AppBar Card",
        "Popover": "Menu",
        "Typography": "AlertTitle DialogContentText Link TimelineContent",
        "Drawer": "SwipeableDrawer",
        "Button": "LoadingButton",
    }
)
WITHOUT_OWN_CLASS = frozenset({"Grid2", "MenuList", "RadioGroup", "Select", "SwipeableDrawer", "Unstable_Grid2"})
TRANSITIONS = frozenset({"Fade", "Grow", "Slide", "Zoom"})
IN_PORTAL = frozenset({"Dialog", "Menu", "Modal", "Popover", "Popper"})
_FIELD = "FormLabel InputLabel InputBase OutlinedInput FilledInput Input FormHelperText Select SvgIcon"
_MENU = "Popover Menu Modal Backdrop Paper List"
# The components that each renders inside its outermost element.
PARTS = {
    "Accordion": "Collapse",
    "Alert": "SvgIcon ButtonBase IconButton",
    "Autocomplete": "ButtonBase IconButton SvgIcon Chip Popper Paper",
    "Avatar": "SvgIcon",
    "AvatarGroup": "Avatar",
    "Breadcrumbs": "Typography ButtonBase SvgIcon",
    "CardHeader": "Typography",
    "Checkbox": "SvgIcon",
    "Chip": "SvgIcon",
    "Dialog": "Backdrop Paper",
    "Drawer": "Backdrop Paper",
    "FormControlLabel": "Typography",
    "InputAdornment": "Typography",
    "ListItem": "ListItemSecondaryAction",
    "ListItemText": "Typography",
    "Menu": _MENU,
    "Modal": "Backdrop",
    "Pagination": "ButtonBase PaginationItem SvgIcon",
    "Popover": "Backdrop Paper",
    "Radio": "SvgIcon",
    "Rating": "SvgIcon",
    "Select": f"SvgIcon {_MENU}",
    "StepLabel": "SvgIcon",
    "SwipeableDrawer": "Backdrop Paper",
    "Switch": "ButtonBase",
    "TablePagination": f"TableCell Toolbar ButtonBase IconButton MenuItem {_FIELD} {_MENU}",
    "TableSortLabel": "SvgIcon",
    "Tabs": "ButtonBase SvgIcon",
    "TextField": f"{_FIELD} {_MENU}",
}


def root_classes(name: str) -> str:
    own = "" if name in WITHOUT_OWN_CLASS else f"Mui{name}-root"
    return f"{root_classes(BASES[name])} {own}".strip() if name in BASES else own
