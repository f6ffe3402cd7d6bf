"""Work orders in Excel: the orders, their parts, the purchase requests and the closed work."""

from collections.abc import Sequence
from io import BytesIO

from seolbi.plant.orders import Order
from seolbi.report.excel import Cell, new_workbook, write_figures
from seolbi.report.orders import OrderWriter


def orders_workbook(orders: Sequence[Order], writer: OrderWriter) -> bytes:
    """The history's sheet has the headers of a plant's own work-order table, to be pasted into it."""
    done = filter(None, (order.as_history() for order in orders))
    sheets: dict[str, list[list[Cell]]] = {
        "orders": [_row(order, writer) for order in orders],
        "parts": [
            [o.number, writer.word(o.state), p.code, p.name, p.quantity, p.price] for o in orders for p in o.parts
        ],
        "purchases": [
            [o.number, writer.word(o.state), p.code, p.name, p.quantity, p.price, p.lead_days, p.substitute]
            for o in orders
            for p in (o.purchases if o.is_open else ())
        ],
        "history": [
            [
                w.id,
                w.equipment,
                writer.time(w.date),
                writer.say.term(w.type),
                w.description,
                w.alarm_code,
                w.hours,
                w.cost,
            ]
            for w in done
        ],
    }
    data = BytesIO()
    with new_workbook(data) as book:
        for name, rows in sheets.items():
            write_figures(book, writer.word(f"sheet_{name}"), writer.header(f"sheet_{name}"), rows)
    return data.getvalue()


def _row(order: Order, writer: OrderWriter) -> list[Cell]:
    what = [order.equipment, order.alarm_code, order.problem, order.note, order.cause, order.steps]
    source = writer.say.source(order.source) if order.source else ""
    signed = [writer.signed(each) if each else "" for each in (order.drafted, order.approved, order.closed)]
    estimate = (order.hours, order.cost, ", ".join(order.cost_missing))
    return [order.number, writer.word(order.state), *what, source, *estimate, *signed]
