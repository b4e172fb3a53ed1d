import { DCArtboard, DCPage, DCSection, DesignCanvas } from "../../src/lib/design-canvas.jsx";
import { useTweaks } from "../../src/lib/tweaks.js";
import { Poster } from "./pages/poster.jsx";
import { Sailings, Ticket, Welcome } from "./pages/screens.jsx";
import defaults from "./tweaks.defaults.json";

export default function Design() {
  const tweaks = useTweaks(defaults);
  return (
    <DesignCanvas>
      <DCPage id="booking" title="Booking">
        <DCSection id="flow" title="Book a crossing" subtitle="From the first screen to the gangway">
          <DCArtboard id="welcome" label="1 · Welcome" width={320} height={540}>
            <Welcome tweaks={tweaks} />
          </DCArtboard>
          <DCArtboard id="sailings" label="2 · Sailings" width={320} height={540}>
            <Sailings tweaks={tweaks} />
          </DCArtboard>
          <DCArtboard id="ticket" label="3 · Ticket" width={320} height={540}>
            <Ticket tweaks={tweaks} />
          </DCArtboard>
        </DCSection>
      </DCPage>
      <DCPage id="poster" title="Poster" raw>
        <Poster tweaks={tweaks} />
      </DCPage>
    </DesignCanvas>
  );
}
