import styled from "styled-components";

export const Row = styled.div`
  display: flex;
  align-items: center;
  gap: 8px;
`;

export const Chip = styled.button`
  padding: 6px 16px;
  border: 0;
  border-radius: 999px;
  background: ${({ $active }) => ($active ? "var(--pine)" : "var(--moss)")};
  color: ${({ $active }) => ($active ? "white" : "var(--pine)")};
  font: inherit;
  cursor: pointer;
`;

export const Action = styled.button`
  display: inline-block;
  padding: 8px 16px;
  border: 1px solid var(--pine);
  border-radius: 8px;
  background: transparent;
  color: var(--pine);
  font: inherit;
  text-decoration: none;
  cursor: pointer;

  &:hover {
    filter: brightness(1.2);
  }
`;

export const MainAction = styled(Action)`
  background: var(--pine);
  color: white;
`;
