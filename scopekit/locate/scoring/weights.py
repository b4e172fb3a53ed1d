"""Every weight by which candidates are ranked.

A cost reads as surprise: about 1 for a slight oddity, 3 for a contradiction. A `SHARE` multiplies a cost or a rarity,
and a `MOST` caps a sum. A *gap* is a component whose inside is not known.
"""

# Verdicts
MARGINS = {"snapshot": 1.4, "mention": 1.9, "pick": 3.4, "other": 1.0}  # Over the next site, to be exact.
WORST_FIT = {"snapshot": 7.0, "mention": 11.0, "pick": 4.0}  # That can still be exact.
WORST_FIT_OF_GAP = 8.0  # A gap is what remains when nothing fits.
WORST_FIT_OF_TIED = 5.0  # Where only a rare lead says that no unseen element fits better.
NO_FIT = 18.0  # From here on, nothing is found.
NOT_NAMED = 4.0  # By further evidence, such as a ref.
SAME_INSTANCE = 0.75  # Instances this close are not told apart.
WORST_FIT_OF_HINT = 5.0
OTHER_PLACE_THAN_HINT = 4.0
REF_UNSURE_SLOT = 3.0
REF_OTHER_DESIGN = 4.0
REF_INSIDE_GAP = 1.0

# Rarity of what files spell
LEAST_RARITY = 1.0
MOST_RARITY = 3.5  # In one file.
RARITY_SLOPE = 0.6  # By the logarithm of the number of files.
NEAR_ANCESTOR_SHARE = 0.5  # Of a lead's rarity, in choosing files.
FAR_ANCESTOR_SHARE = 0.15
TEXT_SHARE = 0.8
GOOD_FIT = 2.9  # Ends the search for more candidates.
CLOSE_FIT = 1.5  # Ends it after the likeliest files.

# One node and one element
OFF_PAGE = 7.0  # Its route is not shown at this address.
INNER = 0.7  # A dependency makes it inside its outermost element.
INNER_OF_HOLDER = 1.4  # The same, if that is given elements, which are likelier.
STAMPED_SHARE = 0.75  # Of a gap's doubts, forgiven if React names it.
TELLING_CLASSES = 1.5  # What they must explain to be a sign of a node.
FAR_NAME = 1.5  # The most, for a named component that is further out.
SHAPE_SHARE = 0.3  # For a shape in a drawing.
SHELL_BY_UNKNOWN = 5.0
OTHER_TAG = 6.0
TAG_NOT_IN_KIT = 3.0
STAMPED_ELSEWHERE = 4.0
OTHER_COMPONENT_STARTS = 4.0
MOST_UNEXPLAINED = 4.0  # For attributes, and for texts.
UNEXPLAINED_COMPONENT = 2.5
NAME_A_LEVEL = 0.5
NAME_UNKNOWN = 0.5
OWN_NAME_ON_GAP = 4.0
OTHER_OWN_NAME = 2.5
OTHER_NAME = 1.0
PASSED_LONG_VALUE_SHARE = 2.0  # Of its rarity, where props are open.
PASSED_NAMING_SHARE = 0.6
PASSED_ATTRIBUTE_SHARE = 0.3
EXTRA_ATTRIBUTE = 1.5
BUILT_VALUE_SHARE = 0.3
OTHER_VALUE = 3.0
OTHER_INNER_VALUE = 1.0
OTHER_FOREIGN_VALUE = 1.5
MISSING_ATTRIBUTE_OF_GAP = 1.0
MISSING_ATTRIBUTE = 2.0
MOST_FOR_ATTRIBUTES = 7.0
BUILT_TEXT_SHARE = 0.2
UNKNOWN_TEXT = 0.2
UNKNOWN_TEXT_SHARE = 0.7
FILLED_TEXT = 1.5
EXTRA_TEXT = 3.5
MISSING_TEXT = 2.5
MOST_FOR_TEXTS = 5.0
OTHER_STYLE = 0.7  # For each family of inline properties.
MOST_FOR_STYLE_OF_GAP = 2.0
MOST_FOR_STYLE = 5.0

# Classes
NAMESAKE_SHARE = 0.5  # For the other classes of a kit's own element.
MOST_FOR_UNNAMED_CLASSES = 6.0
UNEXPLAINED_KIT_CLASS = 2.0
UNEXPLAINED_LABEL = 3.0
UNEXPLAINED_STYLED = 2.0
ROOT_CLASS_RARITY = 3.0
OTHER_LABEL = 3.5  # A generated class names another styled component.
MISSING_LABEL = 2.0
MISSING_ROOT_CLASS = 8.0
UNSEEN_ROOT_CLASS = 4.0
OTHER_STYLED_DEPTH = 2.5
MISSING_CLASS = 3.0
MOST_FOR_MISSING_CLASSES_OF_GAP = 2.0
MOST_FOR_CLASSES = 10.0
BUILT_CLASS = 0.3
EXTRA_CLASS = 3.0
MISSING_UNDEFINED_CLASS = 0.3
MISSING_MERGED_CLASS = 0.7
OTHER_MODULE = 4.0
NO_SUCH_KIT_PART = 4.5
OTHER_KIT = 2.2
OTHER_KIT_COMPONENT = 2.0
OTHER_KIT_PART = 1.2
OTHER_KIT_MODIFIER = 0.8

# The order of children
MISSING_ELEMENT = 4.0
EMPTY_GAP = 1.5
TRANSPARENT_GAP = 0.5
SECOND_ROOT = 2.0
PART_OF_CONTENT = 1.5  # A dependency may spread its content over several elements.
OUT_OF_TURN = 0.3
MOST_FOR_SKIPPING = 13.0
MISSING_ICON = 3.0
IMPOSSIBLE_PLACE = 6.0
UNUSUAL_PLACE = 1.5
VAGUE_PLACE = 0.25  # By the logarithm of how many places it may have.

# Aligning a snapshot
BEAM = 7.0  # Makers this much worse than the best are dropped.
GAP_BEAM = 3.0
INNER_BEAM = 1.5
CLEAR_LEAD = 3.5  # Over the next maker, to look no deeper.
RARE_LEAD = 3.0
POOR_FIT = 3.0  # From here on, makers that the parent does not lead to are tried.
POOR_FIT_INSIDE = 5.0
UNEXPLAINED_INSIDE_SHARE = 0.75
UNEXPLAINED_SHARE = 0.3
RESTART = 6.0  # For such a maker.
RESTART_AT_TOP = 2.0
RESTART_IN_PLACE = 3.0
RESTART_OPEN = 4.0
RESTART_IN_HOLE_REBATE = 1.5
RESTART_IN_SAME_KIT = 7.0  # A kit is built from its own parts.
NO_KNOWN_CALLER = 1.0
UNEXPECTED_CHILD = 3.0
BRANCH = 0.02  # For each condition on the way.
FALLBACK = 3.0  # What is shown while loading or after an error.
MOST_FOR_OTHER_PAGE = 9.0  # For a page that spells less of what is shown.
CLOSE_AFFINITY = 3.0
MISSING_TEXT_BESIDE = 1.5
FILLED_CHILD = 0.3
CHILD_OF_GAP = 1.5

# The ancestors in a mention or a pick
OTHER_PARENT = 6.0  # The source does not lead to it.
WRAPPED = 4.5  # A plugin has put a parent around the element.
ANY_KIT_PART = 1.2
HOPELESS_ANCESTOR = 10.0
SKIPPED_GAP = 0.3
ELIDED_ABOVE_TOP = 2.0
MISSING_OWN_COMPONENT = 3.0  # Of those that a mention lists.
MISSING_NEAREST_COMPONENTS = (1.2, 0.5)  # The same, while its callers are not known.
MISSING_KIT_COMPONENT = 1.0
MOST_FOR_COMPONENTS = 9.0
MOST_FOR_COMPONENTS_AT_DEAD_END = 6.0
DEAD_END_COMPONENT_SHARE = 0.4
BEYOND_MARGIN = 1.0  # Candidates are kept this far past the margin.
HOPE = 1.0  # By how much lifting may lower a cost, as it makes props and siblings known.
OPEN_SHARE = 0.17  # Of the cost of the ancestors above a view's top.
SPELLS_LESS_SHARE = 0.12  # Of the evidence that the best file spells and its own do not.
MOST_FOR_SPELLING_LESS = 0.9
CANDIDATE_BRANCH = 0.05
MOST_FOR_BRANCHES = 1.5
UNKNOWN_TAG = 0.8
INSIDE_UNFOLLOWED = 2.5
SHAPE_IN_GAP = 2.0
NO_CALLER = 0.7
CALLERS_UNOPENED = 0.6
NOT_MET_ON_PAGE = 1.5  # The same, if the whole page was walked without meeting it.
HIDDEN_CALLER = 4.0  # For a way up besides all those that were found.
MOST_FOR_DEAD_END = 1.5  # Files name its component, but none was seen to render it.
MOST_FOR_UNUSED = 3.0
OVERSHOOT = 1.0  # Past the cheapest candidate, before turning to that.

# What a mention or a pick says of the inside
INNER_PLACE = 0.6
OTHER_MESSAGE = 4.0  # The catalogue gives its key another text.
UNFORGIVEN_DATA = 3.0  # Of the cost of a text that comes from data.
UNLISTED_IN_GAP = 0.5  # A listed child that the source lacks.
UNLISTED_IN_HOLE = 1.5
UNLISTED_CHILD = 5.0
CHILD_OF_UNKNOWN_TAG = 0.2
CHILD_OF_OTHER_TAG = 4.0
CHILDREN_BEAM = 4.0
TEXT_OR_NONE = 4.0  # One has text, and the other cannot.
CONTENT_NOT_SHOWN = 2.0
MOST_FOR_INNER_CHILDREN = 2.0
MOST_FOR_CHILDREN = 8.0
BUILT_ALT = 1.0
OTHER_ALT = 4.0
OTHER_WORDS = 3.5  # Over putting the whole text down to an unknown value.
HIDDEN_WORDS = 1.2  # Written, and not shown.
UNKNOWN_WORDS = 0.3
UNKNOWN_CHARACTER = 0.1
INNER_WORDS = 0.3
NO_WORDS = 3.0
GAP_HIDES_WORDS = 0.8
FILLED_WORDS = 0.5
OTHER_COMPUTED_STYLE = 0.9
UNDECLARED_STYLE = 0.45
VAGUE_STYLE = 0.15
MOST_FOR_APPEARANCE = 5.0
