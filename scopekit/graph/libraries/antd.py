"""The DOM that Ant Design's components make, where it is the same in versions 4 to 6."""

from __future__ import annotations

import re

# One element around the children. An empty tag depends on the version or on props.
SINGLE = {
    "Col": "div",
    "Flex": "div",
    "Layout": "",
    "Layout.Content": "main",
    "Layout.Footer": "footer",
    "Layout.Header": "header",
    "Row": "div",
}
_NAMED_ALIKE = (
    "Alert Avatar Avatar.Group Badge Breadcrumb Card Card.Grid Card.Meta Carousel Checkbox.Group Collapse Descriptions "
    "Divider Empty Form Form.Item Image InputNumber Layout.Sider List List.Item.Meta Menu Pagination Progress "
    "Radio.Group Rate Result Segmented Select Skeleton Slider Space Space.Compact Statistic Steps Switch Tabs Tag "
    "Timeline"
)
ROOT_CLASSES = {
    **{name: "ant" + re.sub(r"\.?([A-Z])", r"-\1", name).lower() for name in (*SINGLE, *_NAMED_ALIKE.split())},
    **{f"Typography{part}": "ant-typography" for part in ("", ".Link", ".Paragraph", ".Text", ".Title")},
    "Button": "ant-btn",
    "Checkbox": "ant-checkbox-wrapper",
    "DatePicker": "ant-picker",
    "Radio": "ant-radio-wrapper",
    "Table": "ant-table-wrapper",
}
# The components that each renders inside its outermost element, as their classes name them.
PARTS = {
    "Alert": "btn",
    "Avatar.Group": "avatar",
    "Card": "tabs skeleton",
    "Form.Item": "row col",
    "List": "row col spin pagination empty",
    "Pagination": "select",
    "Table": "spin pagination select checkbox radio empty",
}
