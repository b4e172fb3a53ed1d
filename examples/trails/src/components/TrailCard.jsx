import clsx from "clsx";
import { memo } from "react";
import { Action } from "./controls";
import styles from "./TrailCard.module.css";

function TrailCard({ trail, onPlan }) {
  return (
    <article className={styles.card}>
      <svg className={styles.view} viewBox="0 0 300 110" style={{ background: trail.sky }} aria-hidden="true">
        <circle cx="240" cy="32" r="14" fill="#fffbe8" />
        <path d="M0 110 80 30l60 55 45-35 115 60z" fill="#5c8a72" />
        <path d="M0 110V85l50-20 90 35 80-25 80 20v15z" fill="#1f4d3a" />
      </svg>
      <div className={styles.body}>
        <h2 className={styles.title}>{trail.name}</h2>
        <p className={styles.facts}>
          <span className={styles.fact}>{trail.distance}</span>
          <span className={styles.fact}>{trail.climb}</span>
          <span className={clsx(styles.grade, trail.grade === "Hard" && styles.hard)}>{trail.grade}</span>
        </p>
        <Action onClick={() => onPlan(trail)}>Plan this hike</Action>
      </div>
    </article>
  );
}

export default memo(TrailCard);
