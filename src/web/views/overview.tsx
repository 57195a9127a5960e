import { useAnswer } from "../api.ts";
import { CheckView } from "../parts/check-result.tsx";
import { Chip } from "../parts/inline.tsx";
import { Await, Empty } from "../parts/states.tsx";
import { href, type ViewProps } from "../route.ts";

export function Overview({ params }: ViewProps) {
  return (
    <Await answer={useAnswer("overview", {})} doing="Judging the beliefs">
      {({ name, result, unjudged }) => (
        <>
          <CheckView
            view="overview"
            subject={`The working tree of ${name}.`}
            result={result}
            unjudged={unjudged}
            part={params.part}
          />
          {result.links && (
            <p class="row">
              <span class="muted">Links</span>
              {Object.entries(result.links).map(
                ([state, count]) =>
                  count > 0 && (
                    <Chip key={state} to={href("drift", { state })} isOn={false} label={state} count={count} />
                  ),
              )}
            </p>
          )}
          {result.checked + result.findings.length + unjudged.length === 0 && (
            <Empty
              title="Write down a first belief"
              commands={[
                'trueup intent cart-limit -s "A cart holds at most 50 lines."',
                "trueup link int:cart-limit sym:src/cart.ts#Cart.add",
              ]}
            >
              State an intent, and link it to the code that carries it out. The search above finds that code.
            </Empty>
          )}
        </>
      )}
    </Await>
  );
}
