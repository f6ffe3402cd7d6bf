"""What is saved for another replica, or for another day, comes back the same."""

from seolbi.evals.cases import NEW_CONVERSATION, read_cases
from seolbi.maintenance.saved import restore_result, restore_run, save_result, save_run
from seolbi.report.markdown import as_markdown
from seolbi.report.saved import restore_report, save_blocks
from seolbi.sample import SAMPLE_QUESTIONS


def test_every_bundled_conversation_goes_on_from_what_was_saved(sample):
    for case in read_cases(SAMPLE_QUESTIONS):
        held, saved = [], []
        for question in (each for each in case.ask if each != NEW_CONVERSATION):
            answer = sample.ask(question, held)
            if saved:
                assert sample.ask(question, saved).blocks[:-1] == answer.blocks[:-1]
            held.append(answer)
            saved.append(restore_run(save_run(answer.run, answer.language)))
            for seen in answer.run.observations:
                assert restore_result(save_result(seen.result)) == seen.result
            for blocks in (save_blocks(answer.blocks), None):
                report = restore_report(answer.to_json(), blocks)
                assert as_markdown(report.blocks) == answer.text and report.tallies == answer.tallies
