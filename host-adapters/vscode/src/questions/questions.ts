import * as vscode from 'vscode';
import type { Backend } from '../backend/backend';
import * as protocol from '../backend/protocol';
import type { Draft } from '../ui/form';

/**
 * One interaction of one backend process. Answers go through this object and not through the id,
 * which the next process uses again: a stale notification must not say yes to another link.
 */
export class Question {
  readonly draft: Draft = new Map();
  /** The user has gone on to the form from a place that showed its whole message. */
  wasRead = false;
  private readonly life = new vscode.CancellationTokenSource();
  /** Cancelled when the interaction ends. */
  readonly token = this.life.token;

  constructor(
    private readonly backend: Backend,
    public interaction: protocol.Interaction,
  ) {}

  get hasEnded(): boolean {
    return this.token.isCancellationRequested;
  }

  get isAsking(): boolean {
    return !this.hasEnded && this.interaction.state === 'asking';
  }

  /** The user has said yes, and is to finish in the browser. */
  get isWaiting(): boolean {
    return !this.hasEnded && ['opening', 'waiting'].includes(this.interaction.state);
  }

  /** It is put to the user in this window. Otherwise it is only listed here. */
  get isPutHere(): boolean {
    return this.interaction.attention > 0;
  }

  offered(choice: unknown): protocol.Action | undefined {
    return this.interaction.actions.find((action) => action.choice === choice);
  }

  async answer(answer: Omit<protocol.AnswerParams, 'id'>): Promise<void> {
    if (this.hasEnded) return;
    await this.backend.request(protocol.requests.answer, { id: this.interaction.id, ...answer });
  }

  check(values: protocol.Values): Promise<protocol.CheckedForm> {
    return this.backend.request(protocol.requests.checkForm, { id: this.interaction.id, values });
  }

  end(): void {
    this.draft.clear();
    this.life.cancel();
  }
}

export interface Change {
  question: Question;
  /** Nothing for a new question. */
  before: protocol.Interaction | undefined;
}

/** The interactions that have not ended, as the backend last told of them. */
export class Questions implements vscode.Disposable {
  private readonly byId = new Map<number, Question>();
  private readonly changed = new vscode.EventEmitter<Change>();
  private readonly subscription: vscode.Disposable;

  readonly onDidChange = this.changed.event;

  constructor(private readonly backend: Backend) {
    this.subscription = backend.onInteraction((interaction) => {
      this.update(interaction);
    });
  }

  /** Oldest first. */
  all(): Question[] {
    return [...this.byId.values()];
  }

  /** Ends them all, as their backend has gone, and returns what they were. */
  abandonAll(): protocol.Interaction[] {
    const lost = this.all().map(({ interaction }) => interaction);
    for (const interaction of lost)
      this.update({ ...interaction, state: 'unavailable', actions: [] });
    return lost;
  }

  dispose(): void {
    this.subscription.dispose();
    this.abandonAll();
  }

  private update(interaction: protocol.Interaction): void {
    const known = this.byId.get(interaction.id);
    const before = known?.interaction;
    const question = known ?? new Question(this.backend, interaction);
    question.interaction = interaction;
    if (['queued', 'asking', 'opening', 'waiting'].includes(interaction.state)) {
      this.byId.set(interaction.id, question);
    } else {
      this.byId.delete(interaction.id);
      question.end();
    }
    this.changed.fire({ question, before });
  }
}
